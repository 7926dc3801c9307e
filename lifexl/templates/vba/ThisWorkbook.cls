' What happens when you click, pick a pattern or close the workbook. Nothing runs when it is opened.
Option Explicit

Private Sub Workbook_SheetBeforeDoubleClick(ByVal Sh As Object, ByVal Target As Range, Cancel As Boolean)
    If Not Edits.IsOnBoardOf(Sh, Target) Then Exit Sub
    Cancel = True
    Commands.Obey "toggle", Target
End Sub

Private Sub Workbook_SheetSelectionChange(ByVal Sh As Object, ByVal Target As Range)
    On Error Resume Next
    Edits.NoteSelection Sh, Target
    Host.Reconnect
End Sub

' The list is emptied again at once, so that the same pattern can be picked twice.
Private Sub Workbook_SheetChange(ByVal Sh As Object, ByVal Target As Range)
    Dim listCell As Object, title As String

    On Error GoTo Done
    Set listCell = Panel.CellsNamed(Sh, "LifePlace")
    If listCell Is Nothing Then Exit Sub
    If Target.Address <> listCell.Address Or listCell.HasFormula Then Exit Sub
    title = Trim$(CStr(listCell.Value))
    If title = "" Or title = Patterns.PROMPT Then Exit Sub
    listCell.Value = Patterns.PROMPT
    Commands.Obey "place", title
Done:
End Sub

Private Sub Workbook_BeforeClose(Cancel As Boolean)
    On Error Resume Next
    Animation.Halt
    Commands.GiveBackStatusBar
End Sub
