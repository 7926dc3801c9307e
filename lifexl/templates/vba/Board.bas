Attribute VB_Name = "Board"
' Reading the board from its sheet, and writing it back. Whatever is wrong is found before anything is written.
Option Explicit
Option Private Module

Public Page As Object ' The board's worksheet.
Public Area As Object
Public RowCount As Long
Public ColumnCount As Long

Public Live As Variant
Public Ages As Variant ' Empty, unless the template colours cells by their age.
Public Generation As String
Public Start As String ' Generation 0, in . and O, with a / between its rows.

Private mIsUntidy As Boolean ' Whether some cell is blank, say, or holds its digit as text.

Public Sub ReadFrom(ByVal target As Object)
    Set Page = target
    Set Area = Panel.Named("LifeBoard")
    RowCount = Area.Rows.Count
    ColumnCount = Area.Columns.Count
    Store.Find
    CheckWritable
    ReadCells
    Generation = Panel.ShownGeneration()
    Ages = Store.StoredAges()
    Start = Store.StoredStart()
    If Generation = "0" Then Start = Drawn(Live)
End Sub

Public Sub WriteBack(ByRef grid As Variant, ByRef newAges As Variant, ByVal newGeneration As String, _
                     ByVal newStart As String)
    If newGeneration = "0" Then newStart = Drawn(grid)
    Store.Prepare
    WriteChanges Area, Live, grid, mIsUntidy, Store.HasCheckboxes()
    If newGeneration <> Generation Then Panel.ShowGeneration newGeneration
    Store.Keep newAges, newStart
    Panel.Refresh
    Live = grid
    Ages = newAges
    Generation = newGeneration
    Start = newStart
    mIsUntidy = False
End Sub

Public Function DeadGrid() As Variant
    Dim grid() As Double

    ReDim grid(0 To RowCount + 1, 0 To ColumnCount + 1)
    DeadGrid = grid
End Function

' The ages once the board has become this grid. A cell that is alive in both gains so many generations.
Public Function AgesOf(ByRef grid As Variant, ByVal gain As Long) As Variant
    Dim result As Variant, r As Long, c As Long

    If IsEmpty(Ages) Then Exit Function
    result = DeadGrid()
    For r = 1 To RowCount
        For c = 1 To ColumnCount
            If grid(r, c) = 1 Then result(r, c) = Live(r, c) * (Ages(r, c) + gain)
        Next c
    Next r
    AgesOf = result
End Function

' Writes the smallest rectangle that holds every change, in one go.
Public Sub WriteChanges(ByVal target As Object, ByRef before As Variant, ByRef after As Variant, _
                        ByVal isAllNew As Boolean, ByVal asTruths As Boolean)
    Dim firstRow As Long, lastRow As Long, firstColumn As Long, lastColumn As Long
    Dim r As Long, c As Long, values() As Variant

    firstRow = 1: lastRow = RowCount: firstColumn = 1: lastColumn = ColumnCount
    If Not isAllNew Then
        Do While IsSame(before, after, firstRow, firstRow, 1, ColumnCount)
            If firstRow = RowCount Then Exit Sub
            firstRow = firstRow + 1
        Loop
        Do While IsSame(before, after, lastRow, lastRow, 1, ColumnCount)
            lastRow = lastRow - 1
        Loop
        Do While IsSame(before, after, firstRow, lastRow, firstColumn, firstColumn)
            firstColumn = firstColumn + 1
        Loop
        Do While IsSame(before, after, firstRow, lastRow, lastColumn, lastColumn)
            lastColumn = lastColumn - 1
        Loop
    End If

    ReDim values(firstRow To lastRow, firstColumn To lastColumn)
    For r = firstRow To lastRow
        For c = firstColumn To lastColumn
            If asTruths Then
                values(r, c) = (after(r, c) = 1)
            Else
                values(r, c) = after(r, c)
            End If
        Next c
    Next r
    Host.PutValues target.Cells(firstRow, firstColumn).Resize(lastRow - firstRow + 1, lastColumn - firstColumn + 1), _
                   values
End Sub

Private Function IsSame(ByRef before As Variant, ByRef after As Variant, ByVal firstRow As Long, ByVal lastRow As Long, _
                        ByVal firstColumn As Long, ByVal lastColumn As Long) As Boolean
    Dim r As Long, c As Long

    For r = firstRow To lastRow
        For c = firstColumn To lastColumn
            If before(r, c) <> after(r, c) Then Exit Function
        Next c
    Next r
    IsSame = True
End Function

Private Sub ReadCells()
    Dim contents As Variant, entry As Variant, one As Variant, usualType As Long
    Dim grid As Variant, r As Long, c As Long

    one = 1#
    If Store.HasCheckboxes() And Not Host.IsLibreOffice() Then one = True ' In LibreOffice, TRUE is the number 1.
    usualType = VarType(one)
    mIsUntidy = False
    grid = DeadGrid()
    contents = Host.RowsOf(Area, False)
    For r = 1 To RowCount
        c = 0
        For Each entry In contents(r - 1)
            c = c + 1
            If VarType(entry) <> usualType Then
                grid(r, c) = Meaning(entry, r, c)
            ElseIf entry = one Then
                grid(r, c) = 1
            ElseIf entry <> 0 Then
                grid(r, c) = Meaning(entry, r, c)
            End If
        Next entry
    Next r
    Live = grid
End Sub

' 1 or 0, for a cell that is not written as the others are.
Private Function Meaning(ByVal entry As Variant, ByVal r As Long, ByVal c As Long) As Long
    Dim shown As String

    mIsUntidy = True
    If IsError(entry) Then
        shown = "an error"
    ElseIf VarType(entry) = vbBoolean Then
        shown = CStr(Abs(CLng(entry)))
    Else
        shown = Trim$(CStr(entry))
    End If
    If shown = "1" Then
        Meaning = 1
    ElseIf shown <> "0" And shown <> "" Then
        If VarType(entry) = vbString Then shown = """" & Left$(shown, 40) & """"
        Commands.Refuse PlaceOf(r, c) & " holds " & shown & ", but a cell of the board holds 1, 0 or nothing. Correct it."
    End If
End Function

Private Sub CheckWritable()
    Dim contents As Variant, entry As Variant, r As Long, c As Long

    If HoldsForAny(Area.MergeCells) Then Commands.Refuse "The board has merged cells. Unmerge them."
    If Page.ProtectContents Then
        If HoldsForAny(Area.Locked) Or Panel.Named("LifeGeneration").Locked Then
            Commands.Refuse "The sheet is protected. Choose Review > Unprotect Sheet."
        End If
    End If
    If Host.IsFiltered(Area) Then Commands.Refuse "A filter hides some of the board's rows. Clear the filter."
    If Not HoldsForAny(Area.HasFormula) Then Exit Sub

    contents = Host.RowsOf(Area, True)
    For r = 1 To RowCount
        c = 0
        For Each entry In contents(r - 1)
            c = c + 1
            ' LibreOffice keeps a plain TRUE or FALSE as a formula.
            If Left$(entry, 1) = "=" And entry <> "=TRUE()" And entry <> "=FALSE()" Then
                Commands.Refuse PlaceOf(r, c) & " holds a formula, which Life would replace. Move it, or type 1 or 0 there."
            End If
        Next entry
    Next r
End Sub

' Asked about several cells, Excel answers Null if they differ.
Private Function HoldsForAny(ByVal answer As Variant) As Boolean
    HoldsForAny = True
    If VarType(answer) = vbBoolean Then HoldsForAny = answer
End Function

Private Function PlaceOf(ByVal r As Long, ByVal c As Long) As String
    PlaceOf = Area.Cells(r, c).Address(False, False)
End Function

Private Function Drawn(ByRef grid As Variant) As String
    Dim pictures() As String, marks As String, r As Long, c As Long

    ReDim pictures(0 To RowCount - 1)
    For r = 1 To RowCount
        marks = ""
        For c = 1 To ColumnCount
            marks = marks & Mid$(".O", grid(r, c) + 1, 1)
        Next c
        pictures(r - 1) = marks
    Next r
    Drawn = Join(pictures, "/")
End Function
