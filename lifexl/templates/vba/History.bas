Attribute VB_Name = "History"
' What Back goes back to: the board before and after each change, for as long as the workbook is open.
Option Explicit
Option Private Module

Private Const MOST_STATES As Long = 250
Private Const MOST_CELLS As Double = 30000000 ' In all the states together.

Private mStates(1 To MOST_STATES + 1) As String ' Not a Collection, which LibreOffice forgets between two macros.
Private mCount As Long
Private mOwner As String ' The board that they belong to.

' Called before a change as well as after it, so that what you have typed meanwhile is a change of its own.
Public Sub Remember()
    Dim owner As String, state As String, i As Long

    owner = Store.TitleFor(Board.Page) & " " & Board.RowCount & " " & Board.ColumnCount
    If owner <> mOwner Then mCount = 0
    mOwner = owner
    state = Packed(Board.Area) & ";" & Packed(Store.AgesInUse()) & ";" & Board.Generation & ";" & Board.Start
    If mCount > 0 Then
        If state = mStates(mCount) Then Exit Sub
    End If
    mCount = mCount + 1
    mStates(mCount) = state
    If mCount > MOST_STATES Or CDbl(mCount - 2) * Board.RowCount * Board.ColumnCount > MOST_CELLS Then
        mCount = mCount - 1
        For i = 1 To mCount
            mStates(i) = mStates(i + 1)
        Next i
    End If
End Sub

' The last state is the board as it is now.
Public Sub GoBack()
    Dim parts As Variant, grid As Variant, oldAges As Variant

    If mCount < 2 Then
        Commands.Mention "there is nothing to go back to"
        Exit Sub
    End If
    parts = Split(mStates(mCount - 1), ";", 4)
    grid = Unpacked(parts(0))
    If Not IsEmpty(Board.Ages) Then oldAges = Unpacked(parts(1))
    Board.WriteBack grid, oldAges, parts(2), parts(3)
    mCount = mCount - 2 ' Remember then adds the board as it was written.
End Sub

' The cells as one text, which takes far less memory than a grid.
Private Function Packed(ByVal target As Object) As String
    Dim contents As Variant, pieces() As String, r As Long

    If target Is Nothing Then Exit Function
    contents = Host.RowsOf(target, False)
    ReDim pieces(0 To UBound(contents))
    For r = 0 To UBound(contents)
        pieces(r) = Join(contents(r), "/")
    Next r
    Packed = Join(pieces, "/")
End Function

Private Function Unpacked(ByVal packedText As String) As Variant
    Dim entries As Variant, grid As Variant, i As Long

    entries = Split(Replace(packedText, CStr(True), "1"), "/")
    grid = Board.DeadGrid()
    For i = 0 To UBound(entries)
        grid(i \ Board.ColumnCount + 1, (i Mod Board.ColumnCount) + 1) = Val(entries(i))
    Next i
    Unpacked = grid
End Function
